export { CubewarpError, decodePayload, decodedSize } from "./decoder.js";
