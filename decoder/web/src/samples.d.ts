/** A tiny mesh payload and a tiny clip payload, which build.mjs takes from the test vectors. */
export declare const samples: number[][];
