// What docprobe and the reaper of its k3s container say to each other, over Node's IPC channel.

/** The reaper's one argument, as JSON. */
export interface Order {
  /** The container's name, and a folder to remove with it. */
  name: string;
  folder: string;
  /** Absent when the reaper is only to clean up. */
  start?: {
    image: string;
    command: string[];
    memoryMiB: number;
    /** For the node to have: each the name of an image in the engine, or the full path of an archive. */
    images?: string[];
  };
}

export type ReaperMessage =
  | { type: 'progress'; line: string }
  | { type: 'log'; text: string }
  | { type: 'started'; kubeconfig: string }
  /** The start failed or, after it, the container ended. */
  | { type: 'failed'; code: string; message: string; exitCode?: number };

/** Marks our containers. Its value is the reaper's host name and process id. */
export const KEEPER_LABEL = 'docprobe.reaper';
