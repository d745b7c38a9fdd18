// Builds elements. Strings become text nodes, so nothing in the data is read as markup.

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

export function byId(id) {
  return document.getElementById(id);
}
