import type { Invocation, Output } from '../../source/invocation.js';
import type { Session } from '../session.js';

export const askerOf =
  (_session: Session) =>
  (_invocation: Invocation): Promise<Output> =>
    Promise.reject(new Error('no invocation is made yet'));
