/** An error that is the user's to act on. Its message ends with a next step, and is shown with no stack trace. */
export abstract class DocprobeError extends Error {
  abstract readonly exitCode: number;

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Bad usage, config or input. */
export class InputError extends DocprobeError {
  readonly exitCode = 2;
}

/** The machine or the cluster failed, which says nothing about the docs. */
export class EnvironmentError extends DocprobeError {
  readonly exitCode = 3;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
