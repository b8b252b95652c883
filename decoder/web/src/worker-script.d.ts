/** The text of workspace.js and worker-main.js as one module, which build.mjs joins. */
export declare const workerScript: string;
