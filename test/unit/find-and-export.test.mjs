import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { exportChat } from "../../src/view/export";
import { Feed } from "../../src/view/feed";
import { searchPattern } from "../../src/view/search-pattern";
import { newChat } from "../support/chat.mjs";
import { command, read, reply, tool, user } from "../support/items.mjs";

function chatOf(items) {
  const chat = newChat({}, { level: "normal", planning: false });
  for (const item of items) chat.transcript.add(item);
  return chat;
}

const awkward = fc.string({
  unit: fc.constantFrom(...Array.from("a É*_`~\\[]().$#<\n😀")),
  minLength: 1,
  maxLength: 30,
});

test("any query finds itself, in plain text and in Markdown", () => {
  fc.assert(
    fc.property(awkward, awkward, fc.boolean(), (query, around, inMarkdown) => {
      expect(searchPattern(query, inMarkdown).test(around + query.toLowerCase() + around)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect("see [the *new* `parser`](a.md) now".search(searchPattern("see the new parser now", true))).toBe(0);
  expect("[the docs][1] say".search(searchPattern("docs say", true))).toBe(5);
  expect("the **parser**".search(searchPattern("the parser"))).toBe(-1);
});

test("Find visits each match once in either direction, and takes in what arrives meanwhile", async () => {
  const edit = { type: "replace", path: "a", oldText: "same pin\nold pin", newText: "same pin\nnew" };
  const chat = chatOf([
    user("pin"),
    read("pin.ts", "no"),
    read("b.ts", "\x1b[31mp\x1b[0min"),
    tool("edit", { type: "edit", files: [edit] }),
    reply("p**in**"),
  ]);
  const { finder } = new Feed(chat);
  const walk = async (steps) => {
    const visited = [];
    for (const step of steps) {
      await finder.find("pin", step);
      visited.push(`${finder.found.match.number}/${finder.found.total}`);
    }
    return visited.join(" ");
  };
  expect(await walk([0, 1, 1, 1, 1, 1, -1, -1])).toBe("6/6 1/6 2/6 3/6 4/6 5/6 4/6 3/6");
  chat.transcript.add(command("pin"));
  expect(await walk([-1, -1, -1])).toBe("2/7 1/7 7/7");
});

test("Copy Reply has all of one turn's text", () => {
  const chat = chatOf([user("A"), reply("One.\n"), command("ls"), reply("Two."), user("B"), reply("Three.")]);
  const feed = new Feed(chat);
  const ends = feed.next([]).rows.filter(([, row]) => row.endsReply);
  expect(ends.map(([row]) => feed.viewport.rows.reply(row))).toEqual(["One.\n\nTwo.", "Three."]);
});

test("an export keeps prompts, commands and output as text, whatever comes before them", () => {
  fc.assert(
    fc.property(
      awkward,
      fc.constantFrom("", "```js\nstopped", "1. Do\n   ```js\n   stopped", "~~~~\n~~~", "```\n````"),
      (words, unfinished) => {
        const text = `x${words}\n\`\`\`\`\n## You`;
        const chat = chatOf([user(text), reply(`Hello.\n\n${unfinished}`), command(text, text), user(text)]);
        chat.rename(words);
        const tokens = marked.lexer([...exportChat(chat)].join(""));
        const texts = (type) => tokens.filter((token) => token.type === type).map((token) => token.text);
        expect(texts("heading").slice(1)).toEqual(["You", "Droid", "You"]);
        expect(texts("code").filter((code) => code === text)).toHaveLength(4);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});
