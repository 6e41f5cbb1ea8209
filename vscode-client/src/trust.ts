// An untrusted workspace supplies no program and no model, even where the PATH or a user setting leads into it.
import { realpathSync } from "node:fs";
import * as path from "node:path";

import { workspace } from "vscode";

export function isTrusted(file: string): boolean {
  const folders = workspace.isTrusted ? [] : (workspace.workspaceFolders ?? []);
  // A virtual environment's Python is a link out of the workspace, and runs the workspace's code all the same.
  const places = [real(file), real(path.dirname(file))];
  return !folders.some((folder) => places.some((place) => holds(real(folder.uri.fsPath), place)));
}

/** The PATH, without relative folders and untrusted ones. */
export function programFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.filter((folder) => path.isAbsolute(folder) && isTrusted(path.join(folder, "program")));
}

/** Where and with what every program is started: never in the workspace. */
export function processOptions(): { cwd: string; env: NodeJS.ProcessEnv } {
  // Windows spells it `Path`.
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
  return { cwd: __dirname, env: { ...Object.fromEntries(others), PATH: programFolders().join(path.delimiter) } };
}

function real(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return path.resolve(file);
  }
}

function holds(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return !path.isAbsolute(way) && way.split(path.sep)[0] !== "..";
}
