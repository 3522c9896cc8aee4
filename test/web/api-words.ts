/** A field's name in camel case or with an underscore, an index, a flag, a command, or JSON. */
const apiWords =
  /\b(?!vApp|vRA|vCD)[a-z]+[A-Z]\w*|(?<!\w)_[a-z]\w+|\w\[\d+]|\s--[a-z]+|\btenure [a-z]+|\bnull\b|[[{]"/g;

export const apiWordsIn = (text) => text.match(apiWords) ?? [];
