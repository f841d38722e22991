/** How two outputs differ. */
export interface Difference {
  message: string;
  /** The row of the shown output. */
  row: number;
  /** Whether what kubectl printed can take the shown output's place, and say no less. */
  isReplaceable?: boolean;
}
