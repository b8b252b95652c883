// The codec, as build.mjs compiles and spells it.

export declare const text: string;
/** What the text is written in, beside its three prefixes. */
export declare const letters: string;
/** The byte that each letter stands for by itself. */
export declare const common: number[];
/** Where, among the bytes, those that follow local.get, local.set and local.tee begin. */
export declare const localsStart: number;
/** The bytes of wasm/unspell.cpp's module. */
export declare const unspeller: number[];
