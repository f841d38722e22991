// A program's config file has no CRD. In the program's own repository, its Go types say what the next release takes.

import { LIMITS } from '../../model/source/limits.js';
import { filesUnder } from '../../read/workspace/find-files.js';
import type { Workspace } from '../../read/workspace/workspace.js';
import { readText, typeAt } from '../../read/workspace/workspace.js';

const API_FOLDERS = ['api', 'apis', 'pkg/apis'];

/** A test of whether the repository's Go types for config files have a field of this name. */
export function declaredIn(workspace: Workspace): (field: string) => boolean {
  let source: string | undefined;
  return (field) => {
    source ??= API_FOLDERS.flatMap((folder) => filesUnder(workspace, `${folder}/config`))
      .filter((path) => path.endsWith('.go') && typeAt(workspace, path))
      .map((path) => readText(workspace, path, LIMITS.fileBytes))
      .join();
    return ['"', ','].some((end) => source?.includes(`json:"${field}${end}`));
  };
}
