// The open model's ready questions, and the sentence of the one that was asked last.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useAddress } from "../address";
import { askedQuestion, asking, type Question, questionsOf } from "../gallery";
import { Link } from "../ui/Link";

export function ReadyQuestions(): JSX.Element | null {
  const address = useAddress();
  const asked = askedQuestion(address);
  // It stays while the user types another, or the field would move from under the cursor.
  const told = useRef<Question>();
  told.current = asked ?? told.current;
  if (!address.model) return null;
  return (
    <nav class="ready" aria-label="Ready questions">
      <div class="chips">
        {questionsOf(address.model).map((question) => (
          <Link
            key={question.title}
            to={asking(address, question)}
            aria-current={question === asked}
          >
            {question.title}
          </Link>
        ))}
      </div>
      {told.current && (
        <p style={{ visibility: asked ? "visible" : "hidden" }}>{told.current.text}</p>
      )}
    </nav>
  );
}
