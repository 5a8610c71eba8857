import { afterAll } from "vitest";
import { closeEditor } from "../editor.mjs";

afterAll(closeEditor);
