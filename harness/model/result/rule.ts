/** What docs/rules.md and SARIF say about a finding's `rule` or a skip's `reason.code`. Ids never change. */
export interface Rule {
  /** A few lower-case words that follow "Skipped: " or "Rejected: " in a table. */
  title: string;
  cause: string;
  remedy: string;
}
