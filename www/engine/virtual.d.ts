declare module "virtual:worker-source" {
  /** worker.ts, bundled into one script. */
  const source: string;
  export default source;
}
