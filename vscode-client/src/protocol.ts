// What the server sends beyond plain LSP. Lines count from 1.
import { NotificationType, type ShowMessageParams } from "vscode-languageclient/node";

export type Band = "low" | "unclear" | "high";

export interface Target {
  uri: string;
  line: number;
  name?: string;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Fix {
  target: Target;
  path: string;
  band: Band | null;
  refactoring: boolean;
  tally: string;
  flagged: boolean;
}

export interface Overview {
  repositories: string[];
  problems: string[];
  fixes: Fix[]; // the riskiest first
  findings: number;
  overlaid: string[]; // open files whose staged text is not the one on show
  skipped: Skipped[];
}

export interface Remark {
  path: string;
  line: number;
  message: string;
}

export interface Finding extends Remark {
  rule: string;
  severity: string;
  related: Remark[];
}

export type Side = "before" | "after";

export interface Comparison {
  path: string;
  name: string;
  line: number;
  risk: number | null;
  refactoring: boolean;
  rows: (Record<Side, { line: number; text: string } | null> & { changed: boolean })[];
  highlights: { side: Side; line: number; shift: number }[];
}

export interface Scale {
  band: Band;
  low_below: number;
  high_from: number;
  meaning: string;
  record: string | null;
  reliability: { low: number; high: number; patches: number; wrong: number }[];
}

export interface Report {
  id: number;
  title: string;
  root: string;
  target: Target | null;
  risk: number | null;
  refactoring: boolean; // of all its members
  scale: Scale | null;
  findings: Finding[];
  skipped: Skipped[];
  comparisons: Comparison[];
  not_compared: number;
}

export interface Preview {
  id: number;
  title: string;
  record: string; // how often a suggestion is right
  uri: string;
  suggestions: { summary: string; verdict: string; fake: boolean; findings: Finding[]; file: string }[];
}

export const overviewNotification = new NotificationType<Overview>("realfix/overview");
export const messageNotification = new NotificationType<ShowMessageParams>("realfix/message");
