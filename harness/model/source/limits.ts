const KB = 1024;
const MB = 1024 * KB;

/** What a page may ask of docprobe. docs/limits.md lists these, and a test keeps it in step. */
export const LIMITS = {
  pageBytes: 1 * MB,
  /** Each list or quote marker counts as one more line. */
  pageLines: 50_000,
  /** Of one list item or quote, counted in the same way. */
  containerLines: 3_000,
  markdownDepth: 32,
  examplesPerPage: 2_500,
  blockCharacters: 256 * KB,
  /** Without its heredoc. */
  commandCharacters: 16 * KB,
  directiveCharacters: 2 * KB,
  /** A file that a page applies, includes or links to, or a CRD file. */
  fileBytes: 3 * MB,
  filesPerPage: 200,
  filesPerChart: 1_000,
  fileBytesPerPage: 8 * MB,
  /** In a page, in a file, or in all the files of one page. See `entriesIn`. */
  yamlEntries: 100_000,
  yamlDepth: 100,
  yamlAliases: 200,
  objectsPerExample: 200,
  /** For one run of kubectl or helm. */
  programBytes: 1024 * MB,
  programCpuSeconds: 10,
  waitSeconds: 180,
  podsPerExample: 64,
  /** For the dumps and snapshots of one bug report, once they are unpacked. */
  clusterBytes: 256 * MB,
  clusterObjects: 50_000,
  pinBytes: 32 * MB,
};
