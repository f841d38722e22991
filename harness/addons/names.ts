// No imports, so that --help can name the add-ons without loading them.

/** Each has a file of its name in environments/addons/. */
export const ADDON_NAMES = ['kai', 'kubeflow', 'kueue', 'lws', 'ray'] as const;

/** Those that are on unless the config turns them off. */
export const DEFAULT_ADDONS = ['kai'];

/** Whether the value of --addon is the file of a user's own add-on, and not a name. */
export const isAddonFile = (text: string): boolean => /[\\/]|\.ya?ml$/.test(text);

/** The name of an excerpt that shows none. */
export const SUPPLIED_NAME = 'example';
