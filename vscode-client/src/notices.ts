import { commands, window } from "vscode";
import { MessageType } from "vscode-languageclient/node";

export const SET_UP = { title: "Set Up", command: "realfix.setUp" };
export const SHOW_LOG = { title: "Show Log", command: "realfix.showLog" };
export const RESTART = { title: "Restart", command: "realfix.restart" };
export const SETTINGS = { title: "Open Settings", command: "workbench.action.openSettings", argument: "realfix" };

interface Offer {
  title: string;
  command: string;
  argument?: string;
}

/** Shows a notification, with a button for each next step. */
export function notify(type: MessageType, message: string, ...offers: Offer[]): void {
  const show =
    type === MessageType.Error
      ? window.showErrorMessage
      : type === MessageType.Warning
        ? window.showWarningMessage
        : window.showInformationMessage;
  // VS Code reads `[text](command:…)` in a notification as a link, and a file may be named so.
  void show(message.replaceAll("](", "]\u200b("), ...offers).then(
    (offer) => offer && commands.executeCommand(offer.command, offer.argument),
  );
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
