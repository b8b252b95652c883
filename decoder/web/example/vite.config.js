// The built page works from any folder of a static server.
export default { base: "./", worker: { format: "es" } };
