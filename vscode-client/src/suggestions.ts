// The preview of suggestions: a list to pick from, a diff, and a button that applies it.
import { commands, type Disposable, TabInputTextDiff, Uri, window, workspace } from "vscode";
import { MessageType } from "vscode-languageclient/node";

import { notify } from "./notices";
import type { Preview } from "./protocol";

const SCHEME = "realfix-suggestion";

export class Suggestions {
  private preview?: Preview;

  register(): Disposable[] {
    return [
      workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.preview?.suggestions[placeOf(uri).place]?.file,
      }),
      commands.registerCommand("realfix.takeSuggestion", (uri?: Uri | string) => take(uri)),
      commands.registerCommand("realfix.listSuggestions", () => this.preview && this.pick(this.preview)),
    ];
  }

  async show(preview: Preview): Promise<void> {
    this.preview = preview;
    await closeDiffs();
    await this.pick(preview);
  }

  private async pick({ id, title, record, uri, suggestions }: Preview): Promise<void> {
    const items = suggestions.map(({ summary, verdict, fake }, place) => ({
      label: `${fake ? "$(warning) " : ""}${plain(summary)}`,
      detail: plain(verdict) || undefined,
      place,
    }));
    const choice = await window.showQuickPick(items, { title, placeHolder: record, ignoreFocusOut: true });
    const suggestion = choice && suggestions[choice.place];
    if (!suggestion) {
      return;
    }
    const file = Uri.parse(uri);
    const shown = file.with({ scheme: SCHEME, query: `${id}-${choice.place}` });
    const name = `Suggestion ${choice.place + 1} of ${suggestions.length}`;
    await closeDiffs();
    await commands.executeCommand("vscode.diff", file, shown, `${name} (not applied)`, { preview: false });
    const findings = suggestion.findings.map(({ message }) => message);
    notify(
      suggestion.fake ? MessageType.Warning : MessageType.Info,
      [`realfix: ${name}.`, suggestion.verdict, ...findings].join(" ").replaceAll("`", ""),
      { title: "Apply", command: "realfix.takeSuggestion", argument: shown.toString() },
      { title: "Show the Others", command: "realfix.listSuggestions" },
    );
  }
}

/** The server applies it, and only to the text that it was made for. */
async function take(from?: Uri | string): Promise<void> {
  const [diff] = diffTabs().filter(({ input }) => !from || input.modified.toString() === from.toString());
  if (!diff) {
    notify(MessageType.Warning, "realfix: that suggestion is no longer on show, so it was not applied.");
    return;
  }
  const { id, place } = placeOf(diff.input.modified);
  await window.showTextDocument(diff.input.original);
  if (await commands.executeCommand("realfix.applySuggestion", id, place)) {
    await closeDiffs();
  }
}

function placeOf(uri: Uri): { id: number; place: number } {
  const [id = NaN, place = NaN] = uri.query.split("-").map(Number);
  return { id, place };
}

function diffTabs() {
  return window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap((tab) => (tab.input instanceof TabInputTextDiff ? [{ tab, input: tab.input }] : []))
    .filter(({ input }) => input.modified.scheme === SCHEME);
}

async function closeDiffs(): Promise<void> {
  await window.tabGroups.close(diffTabs().map(({ tab }) => tab));
}

/** A list would show `$(name)` in the user's code as an icon. */
function plain(message: string): string {
  return message.replaceAll("`", "").replaceAll("$(", "$\u200b(");
}
