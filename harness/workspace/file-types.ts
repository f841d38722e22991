export const isMarkdown = (path: string): boolean => /\.(md|mdx|markdown)$/i.test(path);
export const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);
export const isManifestFile = (path: string): boolean => isYaml(path) || /\.json$/i.test(path);
