/** The codec, as build.mjs compiles it. Hexadecimal gzips smaller than base 64, because it keeps bytes apart. */
export declare const wasmHex: string;
