// What the bundler makes of files that are not scripts.
declare module "*.css";

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*.roll" {
  const text: string;
  export default text;
}

declare module "*.jsonl" {
  const text: string;
  export default text;
}
