import { homedir } from "node:os";
import * as path from "node:path";

import { workspace } from "vscode";

import { isTrusted } from "./trust";

/** The absolute path that a setting names. A relative one starts at the first workspace folder. */
export function pathSetting(key: "server" | "model"): string | undefined {
  const value = workspace.getConfiguration("realfix").get<string>(key);
  if (!value) {
    return undefined;
  }
  const start = workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const file = path.resolve(start, value.replace(/^~(?=$|[\\/])/, homedir));
  return isTrusted(file) ? file : undefined;
}

export function serverSettings(): object {
  const settings = workspace.getConfiguration("realfix");
  const device = settings.get<string>("device");
  return {
    model: pathSetting("model"),
    device: device === "auto" ? undefined : device, // leaves REALFIX_DEVICE its say
    codeLens: settings.get<boolean>("codeLens"),
    debounceMs: settings.get<number>("debounceMs"),
    trusted: workspace.isTrusted,
  };
}
