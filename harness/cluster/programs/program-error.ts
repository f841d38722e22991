import { EnvironmentError } from '../../runtime/errors.js';

/** A program could not be got. */
export class ProgramError extends EnvironmentError {}
