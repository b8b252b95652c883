// The codec, as build.mjs compiles and spells it.

export declare const text: string;
/** What the text is written in, beside its two prefixes. */
export declare const letters: string;
/** All 256, in the order of the words that stand for them. */
export declare const bytes: number[];
