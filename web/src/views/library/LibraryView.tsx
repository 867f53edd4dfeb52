// Every model that is built in, with its ready questions. Key: "library.search".
import type { JSX } from "preact";
import { useAddress, useKey } from "../../address";
import type { Request } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { isGame, opening, type Question, questionsOf } from "../../gallery";
import { CommandLine } from "../../ui/CommandLine";
import { JobStatus } from "../../ui/JobStatus";
import { Link } from "../../ui/Link";
import { Featured } from "./Featured";

interface Listed {
  name: string;
  summary: string;
  checked_against: string | null;
  unverified: string | null;
}

const LIST: Request = { command: "list", options: [] };

function matches(model: Listed, search: string): boolean {
  const questions = questionsOf(model.name).flatMap(({ title, text }) => [title, text]);
  const plain = (text: string): string =>
    text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const text = plain([...Object.values(model), ...questions].join(" "));
  return plain(search)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function QuestionLink({ question }: { question: Question }): JSX.Element {
  return (
    <Link to={opening(useAddress(), question.keys)} title={question.text}>
      <span class="badge">{question.keys.view}</span>
      {question.title}
    </Link>
  );
}

function ModelCard({ model }: { model: Listed }): JSX.Element {
  const { name, summary, checked_against: checked, unverified } = model;
  const questions = questionsOf(name);
  const first = questions[0]?.keys ?? { view: "check", model: name };
  return (
    <article class="panel model-card" aria-label={name}>
      <h3>
        <Link to={opening(useAddress(), first)}>{name}</Link>
      </h3>
      <p>{summary}</p>
      <div class="questions">
        {questions.map((question) => (
          <QuestionLink key={question.title} question={question} />
        ))}
      </div>
      <p class="model-evidence">
        <b>Checked against:</b> {checked ?? "nothing."}{" "}
        {unverified && (
          <>
            <b class="unverified">Unverified:</b> {unverified}
          </>
        )}
      </p>
    </article>
  );
}

function Shelf({ title, models }: { title: string; models: Listed[] }): JSX.Element | null {
  if (!models.length) return null;
  return (
    <section class="shelf" aria-label={title}>
      <h2>{title}</h2>
      {models.map((model) => (
        <ModelCard key={model.name} model={model} />
      ))}
    </section>
  );
}

export function LibraryView(): JSX.Element {
  const [search, setSearch] = useKey("library.search");
  const job = useAnswer<{ models: Listed[] }>(LIST);
  const all = job.answer?.models ?? [];
  const found = all.filter((model) => matches(model, search));
  const games = found.filter(({ name }) => isGame(name));
  games.sort((a, b) => questionsOf(b.name).length - questionsOf(a.name).length);
  return (
    <div class="stack library">
      <Featured />
      <div class="row">
        <input
          type="search"
          aria-label="Search the library"
          placeholder="Search: a game, a language, a generator"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <span class="muted" role="status">
          {all.length > 0 && `${found.length} of ${all.length} models`}
        </span>
      </div>
      <JobStatus job={job} />
      <Shelf title="Games" models={games} />
      <Shelf title="Generators" models={found.filter(({ name }) => !isGame(name))} />
      <CommandLine request={LIST} />
    </div>
  );
}
