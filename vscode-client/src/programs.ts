import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";

import { isTrusted, programFolders } from "./trust";

export function onPath(name: string): string[] {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return programFolders()
    .map((folder) => path.join(folder, file))
    .filter((program) => isProgram(program) && isTrusted(program));
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
