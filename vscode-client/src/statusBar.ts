import { StatusBarAlignment, type StatusBarItem, ThemeColor, window } from "vscode";

import type { Overview } from "./protocol";

export class StatusBar {
  private readonly item: StatusBarItem = window.createStatusBarItem("realfix.status", StatusBarAlignment.Left);

  constructor() {
    this.item.name = "realfix";
    this.item.show();
  }

  update(overview: Overview | undefined): void {
    const { text, tooltip, alarming } = wording(overview);
    this.item.text = `$(beaker) realfix: ${text}`;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = alarming ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.command = overview ? "realfix.fixes.focus" : "realfix.restart";
  }

  dispose(): void {
    this.item.dispose();
  }
}

function wording(overview: Overview | undefined): { text: string; tooltip: string; alarming?: boolean } {
  if (!overview) {
    return { text: "off", tooltip: "The server is not running. Click to start it." };
  }
  const { repositories, problems, fixes, findings, skipped, overlaid } = overview;
  if (problems.length) {
    return { text: "cannot assess", tooltip: problems.join("\n"), alarming: true };
  }
  if (!repositories.length) {
    return { text: "no repository", tooltip: "realfix compares code with HEAD, so it needs a git repository." };
  }
  const band = fixes.find((fix) => !fix.refactoring)?.band;
  const parts = [
    fixes.length ? `${fixes.length} changed` : "",
    band ? `risk ${band}` : fixes.some((fix) => fix.refactoring) ? "refactoring" : "",
    findings ? `${findings} ${findings === 1 ? "finding" : "findings"}` : "",
    overlaid.length ? "staged text differs" : "",
    skipped.length ? `${skipped.length} not assessed` : "",
  ];
  return {
    text: parts.filter(Boolean).join(", ") || "no changes",
    tooltip: "The methods that differ from HEAD, and the highest risk among them. Click to list them.",
    alarming: findings > 0,
  };
}
