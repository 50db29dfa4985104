// The page's words, which come from trajopt/wording/.

/** @type {Record<string, string>} */
export const words = {};

/** The entry `editor.KEY`, with its placeholders filled in. @param {string} key @param {Table} values */
export function say(key, values = {}) {
  return (words[`editor.${key}`] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
