/** In Node, Draco finds its own WebAssembly. A bundler takes draco-place.browser.ts in place of this. */
export const dracoSettings = {};
