import { EnvironmentError } from '../../base/errors.js';

/** A program could not be got. */
export class ProgramError extends EnvironmentError {}

/** Whether a new cluster may do better. It would not bring a program that cannot be had, so that ends the run. */
export const isClusterFailure = (error: unknown): error is EnvironmentError =>
  error instanceof EnvironmentError && !(error instanceof ProgramError);
