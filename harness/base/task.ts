/** How a long task tells what it is doing, and learns that it should stop. */
export interface Task {
  signal: AbortSignal;
  /** One line on what is happening now. It replaces the line before. */
  progress(line: string): void;
  /** A line that the user should still see afterwards. */
  notice(line: string): void;
  /** A detail for --verbose. Absent without that flag. */
  debug?(text: string): void;
}
