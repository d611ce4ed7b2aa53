#!/usr/bin/env bash
# Teaches SmolVLM-256M to search rung 1 of scenes as `chat`, and measures it before and after.
#   bash examples/tune_search.sh [FOLDER] [STAGE ...]
# Every stage resumes, so after an interruption run the same command again.
set -euo pipefail
out=${1:-runs/search}
stages=("${@:2}")
[ ${#stages[@]} -gt 0 ] || stages=(tune validate after unseen before ratings compare)

# The conversations count the steps down, so training and play share the limit.
model=(--model hf:HuggingFaceTB/SmolVLM-256M-Instruct --image-size 384 --max-steps 8)
base=(--agent chat "${model[@]}" --set max_tokens=48)
tuned=("${base[@]}" --adapter "$out/adapter")
# With the same dial, a rating's rung 1 is the rooms that are taught.
ladder=scenes,places=4
rooms=$ladder,rung=1
unseen=theme=crypt

for stage in "${stages[@]}"; do
  case $stage in
    tune)
      escape tune "${model[@]}" --style search --suite $rooms --without $unseen \
        --rooms 48 --validation-rooms 8 --epochs 2 --batch-size 1 --learning-rate 0.001 \
        --checkpoint-every 40 --out "$out/adapter" ;;
    # Choose settings on these. They are the 8 validation rooms, or rooms of the unseen theme.
    validate) escape run "${tuned[@]}" --suite $rooms --split train --episodes 8 --out "$out/validate" ;;
    after) escape run "${tuned[@]}" --suite $rooms --episodes 100 --out "$out/after" ;;
    unseen) escape run "${tuned[@]}" --suite $rooms,$unseen --episodes 30 --out "$out/unseen" ;;
    before) escape run "${base[@]}" --suite $rooms --episodes 30 --out "$out/before" ;;
    ratings)
      escape rate "${base[@]}" --suite $ladder --episodes 16 --out "$out/rated-before"
      escape rate "${tuned[@]}" --suite $ladder --episodes 16 --out "$out/rated-after" ;;
    compare)
      escape compare "$out/before" "$out/after" --baseline "$out/before" --by theme
      escape compare "$out/unseen"
      escape compare "$out/rated-before" "$out/rated-after" --table ratings ;;
    *) echo "there is no stage $stage" >&2; exit 2 ;;
  esac
done
