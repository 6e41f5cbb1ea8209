// The list in Source Control.
import { EventEmitter, ThemeColor, ThemeIcon, type TreeDataProvider, TreeItem } from "vscode";

import type { Band, Fix, Overview } from "./protocol";

const COLOURS: Record<Band, string> = { low: "charts.green", unclear: "charts.yellow", high: "charts.red" };

export class FixesView implements TreeDataProvider<TreeItem> {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private overview?: Overview;

  update(overview: Overview | undefined): void {
    this.overview = overview;
    this.changed.fire();
  }

  getChildren(): TreeItem[] {
    const { problems = [], fixes = [], skipped = [], overlaid = [] } = this.overview ?? {};
    return [
      ...problems.map((problem) => item("Cannot assess", problem, new ThemeIcon("error"))),
      ...fixes.map(fixItem),
      ...overlaid.map(overlaidItem),
      ...skipped.map(({ path, reason }) => item(path, `not assessed: ${reason}`, new ThemeIcon("circle-slash"))),
    ];
  }

  getTreeItem(element: TreeItem): TreeItem {
    return element;
  }
}

function fixItem({ target, path, band, refactoring, tally, flagged }: Fix): TreeItem {
  const colour = band && !refactoring ? new ThemeColor(COLOURS[band]) : undefined;
  const icon = new ThemeIcon(flagged ? "warning" : "circle-filled", colour);
  const fix = item(target.name ?? path, tally, icon);
  fix.tooltip = `${path}:${target.line}`;
  fix.command = { title: "Assess", command: "realfix.openAndAssess", arguments: [target] };
  return fix;
}

function overlaidItem(path: string): TreeItem {
  const staged = item(path.split("/").at(-1) ?? path, "a commit would take other text", new ThemeIcon("git-commit"));
  staged.command = { title: "Assess the Staged Changes", command: "realfix.assessStagedChanges" };
  return staged;
}

function item(label: string, description: string, iconPath: ThemeIcon): TreeItem {
  return Object.assign(new TreeItem(label), { description, iconPath, tooltip: `${label}: ${description}` });
}
