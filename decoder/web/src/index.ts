export { decodePayload, decodedSize } from "./decoder.js";
export { CubewarpError } from "./workspace.js";
