/** One run of a reader's program. docprobe has rebuilt its arguments, and the only paths in them are those of `files`. */
export interface Invocation {
  program: 'kubectl' | 'helm';
  args: string[];
  /** By path from the folder that it runs in. */
  files: Record<string, string | Uint8Array>;
  /** Whether it needs no API server, and so gets no network. */
  isOffline?: boolean;
}

/** What a program made of an invocation. */
export interface Output {
  stdout: string;
  /** Its error message, if it failed. */
  complaint?: string;
  /** Whether it was ended for passing a cap on time, memory or output, which says nothing about the page. */
  isOverCap?: boolean;
}

export type Ask = (invocation: Invocation) => Promise<Output>;

export const OVER_CAP = { code: 'too-long', message: 'its program passed a cap on time, memory or output' } as const;
