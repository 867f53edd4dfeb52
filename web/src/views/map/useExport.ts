import { useEffect, useState } from "preact/hooks";
import { download } from "../../engine/files";
import type { Request } from "../../engine/protocol";
import { type Job, useAnswer } from "../../engine/useAnswer";
import { useModel } from "../../model/useModel";
import { mapOptions, type Question } from "./question";

export const FORMATS = ["png", "svg", "csv"] as const;
type Format = (typeof FORMATS)[number];

/** Has the engine write the map, with the layers that are on, and downloads the file. */
export function useExport(question: Question): { job: Job; save: (format: Format) => void } {
  const model = useModel();
  const [request, setRequest] = useState<Request | null>(null);
  const job = useAnswer(request);
  const { file } = job;
  useEffect(() => {
    if (!file) return;
    download(file.name, { base64: file.base64 });
    setRequest(null);
  }, [file]);
  const save = (format: Format): void => {
    const shown = question.layers.filter((layer) => !question.hidden.includes(layer.trim()));
    const options = mapOptions(question, format === "csv" ? [] : shown); // A .csv holds one grid.
    setRequest(options && model.request("map", [...options, ["o", `map.${format}`]]));
  };
  return { job, save };
}
