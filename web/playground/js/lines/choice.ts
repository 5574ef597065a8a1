// The source line that the visitor has chosen or points at.
import { frames, type Location } from "./locations.js";

export interface Follower {
  /** Lights up the rows of the line that is shown. */
  refresh(): void;
  /** Another line was chosen. Unless that was done in this follower, it brings the line into view. */
  follow(isOrigin: boolean): void;
}

export class Choice {
  readonly followers = new Set<Follower>();
  chosen: Location | undefined;
  #pointed: Location | undefined;
  /** A location takes time to look up, and only the latest of each kind counts. */
  readonly #lookups = { point: 0, choose: 0 };

  /** Pointing shows a line for as long as it lasts. */
  get shown(): Location | undefined {
    return this.#pointed ?? this.chosen;
  }

  async point(lookup?: Promise<Location | undefined>): Promise<void> {
    const turn = ++this.#lookups.point;
    const [location] = frames(await lookup);
    if (turn !== this.#lookups.point || location === this.#pointed) return;
    this.#pointed = location;
    this.followers.forEach((it) => it.refresh());
  }

  async choose(lookup?: Location | Promise<Location | undefined>, origin?: Follower): Promise<void> {
    const turn = ++this.#lookups.choose;
    this.#lookups.point++;
    const [location] = frames(await lookup);
    if (turn !== this.#lookups.choose) return;
    [this.chosen, this.#pointed] = [location, undefined];
    this.followers.forEach((it) => it.follow(it === origin));
  }
}
