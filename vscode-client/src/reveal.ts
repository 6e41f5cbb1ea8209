import { Range, type Uri, ViewColumn, window } from "vscode";

/** Shows a line, from 1, in a text editor and not over the report. */
export async function reveal(uri: Uri, line: number): Promise<void> {
  const editors = window.visibleTextEditors;
  const editor = editors.find(({ document }) => document.uri.toString() === uri.toString()) ?? editors[0];
  const selection = new Range(line - 1, 0, line - 1, 0);
  await window.showTextDocument(uri, { selection, viewColumn: editor?.viewColumn ?? ViewColumn.One });
}
