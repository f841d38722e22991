export const isRst = (path: string): boolean => /\.rst$/i.test(path);
export const isAsciiDoc = (path: string): boolean => /\.(?:adoc|asciidoc)$/i.test(path);

/** Markdown, reStructuredText or AsciiDoc. */
export const isDocsPage = (path: string): boolean =>
  /\.(md|mdx|markdown|qmd|rmd)$/i.test(path) || isRst(path) || isAsciiDoc(path);
/** Formats that docs are written in, and that docprobe does not read. */
export const isUnreadPage = (path: string): boolean => /\.(ipynb|org|textile|dita)$/i.test(path);
export const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);
export const isManifestFile = (path: string): boolean => isYaml(path) || /\.json$/i.test(path);
