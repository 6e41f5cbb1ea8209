import { commands, Uri, ViewColumn, type WebviewPanel, window } from "vscode";

import { html } from "./html";
import type { Report } from "./protocol";
import { reportHtml } from "./reportHtml";
import { reveal } from "./reveal";

type Click = { action: "open"; path: string; line: string } | { action: "revert" | "right" | "wrong" };

/** One panel, which each new report takes over. */
export class ReportPanel {
  private panel?: WebviewPanel;
  private report?: Report;

  constructor(private readonly extension: Uri) {}

  show(report: Report): void {
    this.report = report;
    const panel = (this.panel ??= this.create());
    const { webview } = panel;
    const resource = (file: string) => webview.asWebviewUri(Uri.joinPath(this.extension, file)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    panel.title = `realfix: ${report.title}`;
    webview.html = html`<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" href="${resource("media/report.css")}">
        </head>
        <body>${reportHtml(report)}<script src="${resource("out/page.js")}"></script></body>
      </html>`.source;
    panel.reveal(undefined, true);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): WebviewPanel {
    const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [this.extension] };
    const panel = window.createWebviewPanel("realfix.report", "realfix", place, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((click: Click) => this.report && follow(click, this.report));
    return panel;
  }
}

async function follow(click: Click, report: Report): Promise<void> {
  if (click.action === "open") {
    await reveal(Uri.joinPath(Uri.parse(report.root), click.path), Number(click.line));
  } else if (click.action !== "revert") {
    await commands.executeCommand("realfix.reportVerdict", report.id, click.action === "right");
  } else if (report.target) {
    const uri = Uri.parse(report.target.uri);
    await reveal(uri, report.target.line);
    await commands.executeCommand("realfix.revert", { ...report.target, uri: uri.toString() });
  }
}
