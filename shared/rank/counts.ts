// What the learner keeps of a ranker's log: a cell for each context and chosen action, in periods that widen with age.

import { waitBucket } from "../learning/wait-shapes.ts";
import type { Outcome, Ranking } from "../log/record.ts";
import { entryOf } from "../maps.ts";
import { SECOND } from "../time.ts";
import { type Archive, createArchive } from "./archive.ts";
import type { Action, Ranker } from "./schema.ts";

export interface Cell {
  trials: number;
  /** How many of the trials earned each reward other than 0. */
  rewards?: Map<number, number>;
}

/** It covers 2^level seconds from `start`, a multiple of that. No two overlap. */
export interface Period {
  readonly start: number;
  readonly level: number;
  decisions: number;
  /** The conversions in each bucket of waits. */
  readonly waits: number[];
  /** By the JSON of the context and the action, oldest first. */
  readonly cells: Map<string, Cell>;
}

/** In named parts, so that a store can write only those that changed. */
export type RankCounts = Map<string, Period | Archive>;

const ARCHIVE = "archive";
const MAX_LEVEL = 30;

/** Three digits keep a busy cell's list of rewards short. Less than a billionth is nothing, as in the totals. */
const rounded = (reward: number): number => (Math.abs(reward) < 1e-9 ? 0 : Number(reward.toPrecision(3)));

export const widthOf = (level: number): number => SECOND * 2 ** level;
const startOf = (at: number, level: number): number => Math.floor(at / widthOf(level)) * widthOf(level);
const nameOf = (at: number, level: number): string => `${level}/${Math.floor(at / widthOf(level))}`;

export function createRankCounts(): RankCounts {
  return new Map([[ARCHIVE, createArchive()]]);
}

export function archiveOf(counts: RankCounts): Archive {
  return entryOf(counts, ARCHIVE, createArchive) as Archive;
}

function periodOf(counts: RankCounts, at: number, level: number): Period {
  const create = (): Period => ({ start: startOf(at, level), level, decisions: 0, waits: [], cells: new Map() });
  return entryOf(counts, nameOf(at, level), create) as Period;
}

function periodHolding(counts: RankCounts, at: number): Period {
  for (let level = 0; level <= MAX_LEVEL; level++) {
    const period = counts.get(nameOf(at, level));
    if (period) return period as Period;
  }
  return periodOf(counts, at, 0);
}

function keyOf({ context, actions, choice }: Ranking): string {
  const { features } = actions.find(({ id }) => id === choice) as Action;
  return JSON.stringify({ context, action: { id: choice, features } });
}

const cellOf = ({ cells }: Period, key: string): Cell => entryOf(cells, key, () => ({ trials: 0 }));

function addWait({ waits }: Period, bucket: number, count: number): void {
  while (waits.length <= bucket) waits.push(0);
  waits[bucket] += count;
}

function addReward(cell: Cell, reward: number, count: number): void {
  if (reward === 0) return;
  cell.rewards ??= new Map();
  const total = (cell.rewards.get(reward) ?? 0) + count;
  if (total === 0) cell.rewards.delete(reward);
  else cell.rewards.set(reward, total);
}

/** A weight of -1 takes a decision back. */
export function countRanking(counts: RankCounts, _ranker: Ranker, ranking: Ranking, weight: 1 | -1): void {
  const period = periodHolding(counts, ranking.at);
  period.decisions += weight;
  cellOf(period, keyOf(ranking)).trials += weight;
}

/** Records a change in what a decision has earned. */
export function creditRanking(
  counts: RankCounts,
  _ranker: Ranker,
  ranking: Ranking,
  before: Outcome,
  after: Outcome,
): void {
  const period = periodHolding(counts, ranking.at);
  if (before.convertedAt !== undefined) addWait(period, waitBucket(before.convertedAt - ranking.at), -1);
  if (after.convertedAt !== undefined) addWait(period, waitBucket(after.convertedAt - ranking.at), 1);
  if (before.reward === after.reward) return;
  const key = keyOf(ranking);
  // An archived decision was counted only as far as its wait had gone, so its later rewards must not count.
  if (ranking.at < archiveOf(counts).through && !period.cells.has(key)) return;
  const cell = cellOf(period, key);
  addReward(cell, rounded(before.reward), -1);
  addReward(cell, rounded(after.reward), 1);
}

/** Oldest first. */
export function periodsOf(counts: RankCounts): Period[] {
  return [...counts.values()].filter((part) => "cells" in part).sort((one, other) => one.start - other.start);
}

/** Widens each period for as long as it stays narrower than its age, which leaves two or three of each width. */
export function mergePeriods(counts: RankCounts, at: number): void {
  const periods = periodsOf(counts);
  const now = Math.max(at, periods.at(-1)?.start ?? at);
  for (const { start, level, decisions, waits, cells } of periods) {
    let wider = level;
    while (wider < MAX_LEVEL && startOf(start, wider + 1) + 2 * widthOf(wider + 1) <= now) wider++;
    if (wider === level) continue;
    counts.delete(nameOf(start, level));
    const merged = periodOf(counts, start, wider);
    merged.decisions += decisions;
    for (const [bucket, count] of waits.entries()) addWait(merged, bucket, count);
    for (const [key, { trials, rewards }] of cells) {
      const cell = cellOf(merged, key);
      cell.trials += trials;
      for (const [reward, count] of rewards ?? []) addReward(cell, reward, count);
    }
  }
}
