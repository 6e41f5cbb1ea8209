import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";

import { registerAssessCommands, serverCommandMiddleware } from "./commands";
import { Connection } from "./connection";
import { Environment } from "./environment";
import { FixesView } from "./fixesView";
import { ReportPanel } from "./panel";
import { StatusBar } from "./statusBar";
import { Suggestions } from "./suggestions";

let running: Connection | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("realfix", { log: true });
  const environment = new Environment(Uri.joinPath(context.globalStorageUri, "server").fsPath, log);
  const panel = new ReportPanel(context.extensionUri);
  const suggestions = new Suggestions();
  const connection = (running = new Connection(environment, log, serverCommandMiddleware(panel, suggestions)));
  const statusBar = new StatusBar();
  const fixes = new FixesView();

  context.subscriptions.push(
    log,
    panel,
    statusBar,
    window.registerTreeDataProvider("realfix.fixes", fixes),
    connection.onDidChange((overview) => [statusBar, fixes].forEach((view) => view.update(overview))),
    ...suggestions.register(),
    ...registerAssessCommands(connection),
    commands.registerCommand("realfix.setUp", () => connection.setUp()),
    commands.registerCommand("realfix.restart", () => connection.restart()),
    commands.registerCommand("realfix.showLog", () => log.show()),
    workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
    workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("realfix.server")) {
        await connection.restart();
      } else if (event.affectsConfiguration("realfix")) {
        await connection.sendSettings();
      }
    }),
  );
  await connection.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
