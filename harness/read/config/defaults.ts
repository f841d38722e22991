// No imports, so that a run with no config need not load the schema.

export const PROPOSAL_FOLDERS = [
  'designs/',
  'proposal/',
  'proposals/',
  'design-proposal/',
  'design-proposals/',
  // Further down, it is as likely a guide to some features.
  '/enhancements/',
  'kep/',
  'keps/',
  'rfc/',
  'rfcs/',
];

export const LOCK_FILE = 'docprobe.lock';
