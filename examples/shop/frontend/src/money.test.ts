import { expect, test } from "vitest";
import { formatCents } from "./money";

test("cents are shown as dollars", () => {
  expect(formatCents(450)).toBe("$4.50");
});
