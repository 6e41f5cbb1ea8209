// The commands that users call, in terms of the server's.
import { commands, type Disposable, env, type TextEditor, Uri, window } from "vscode";
import { MessageType, type Middleware } from "vscode-languageclient/node";

import type { Connection } from "./connection";
import { notify, RESTART, SET_UP } from "./notices";
import type { ReportPanel } from "./panel";
import type { Preview, Report, Target } from "./protocol";
import { reveal } from "./reveal";
import type { Suggestions } from "./suggestions";

/** Adds to the server's commands what LSP lacks: a panel, a preview, and a box to type in. */
export function serverCommandMiddleware(panel: ReportPanel, suggestions: Suggestions): Middleware["executeCommand"] {
  return async (command, args: unknown[], next) => {
    if (command === "realfix.accept") {
      const reason = await window.showInputBox({
        prompt: "Why is this finding acceptable? The reason goes into a comment, for reviewers.",
        validateInput: (text) => (text.trim() ? undefined : "A finding is accepted only with a reason."),
      });
      return reason && ((await next(command, [...args, reason])) as unknown);
    }
    const result: unknown = await next(command, args);
    if (result && (command.startsWith("realfix.assess") || command === "realfix.probe")) {
      panel.show(result as Report);
    } else if (result && command.startsWith("realfix.suggest")) {
      await suggestions.show(result as Preview);
    }
    return result;
  };
}

export function registerAssessCommands(connection: Connection): Disposable[] {
  const register = <Args extends unknown[]>(name: string, run: (...args: Args) => Promise<void>) =>
    commands.registerCommand(name, (...args: Args) =>
      connection.overview
        ? run(...args)
        : notify(MessageType.Warning, "The realfix server is not running.", RESTART, SET_UP),
    );
  const onRepository = async (command: string) => {
    const uri = await chooseRepository(connection);
    if (uri) {
      await commands.executeCommand(command, uri);
    }
  };

  return [
    register("realfix.assessAtCursor", async () => {
      const editor = currentEditor();
      if (editor) {
        await commands.executeCommand("realfix.assess", cursorOf(editor));
      } else {
        notify(MessageType.Warning, "realfix: open a Java file, and put the cursor in a changed method.");
      }
    }),
    register("realfix.assessStagedChanges", () => onRepository("realfix.assessStaged")),
    register("realfix.probeChanges", () => onRepository("realfix.probe")),
    register("realfix.assessClipboard", async () => {
      const editor = currentEditor();
      const uri = editor ? undefined : await chooseRepository(connection);
      const target = editor ? cursorOf(editor) : uri && { uri, line: 1 };
      if (target) {
        await commands.executeCommand("realfix.assessText", target, await env.clipboard.readText());
      }
    }),
    register("realfix.openAndAssess", async (target: Target) => {
      await commands.executeCommand("realfix.assess", target);
      await reveal(Uri.parse(target.uri), target.line).catch(() => undefined); // the change may delete the file
    }),
  ];
}

/** The editor beside it, while the report or a chat has the focus. */
function currentEditor(): TextEditor | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors].find(
    (editor) => editor?.document.uri.scheme === "file" || editor?.document.languageId === "diff",
  );
}

function cursorOf(editor: TextEditor): Target {
  return { uri: editor.document.uri.toString(), line: editor.selection.active.line + 1 };
}

async function chooseRepository(connection: Connection): Promise<string | undefined> {
  const uris = connection.overview?.repositories ?? [];
  if (!uris.length) {
    notify(MessageType.Warning, "realfix: open a folder that is in a git repository.");
  }
  const choices = uris.map((uri) => ({ label: Uri.parse(uri).fsPath, uri }));
  return choices.length > 1
    ? (await window.showQuickPick(choices, { placeHolder: "Which repository?" }))?.uri
    : uris[0];
}
