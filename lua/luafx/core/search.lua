---@meta luafx.core.search
--- Finds variants. A job is made, opened, given its shaders, and then searched.
--- Keys, positions and shaders count from 1.
local search = {}

---@type integer the most that one effect may have, whatever its Limit
search.MAX_VARIANTS = 0

--- A set of one job's assignments. 0 is empty, 1 is all, and equal sets are equal numbers.
---@alias lfx.Set integer
--- From one job's assignments to leaves, with 0 for nothing. A set is one with the leaves 0 and 1.
---@alias lfx.Labelled integer
--- An assignment: a position for each of the target's keys.
---@alias lfx.Positions integer[]

--- A diagnostic whose keys are not yet in words.
---@class lfx.Fault: lfx.Place
---@field severity? "error"|"warning"
---@field message string
---@field name string?
---@field included_from lfx.Place[]?
---@field when lfx.Set?
---@field variants integer?
---@field of integer?
---@field help string?

---@class lfx.JobDesc
---@field keys { arity: integer, preferred: integer }[]
---@field names { name: string, keys: integer[] }[] the macros that depend on keys
---@field groups integer[][] the keys that each constraint relates
---@field files string[] the shaders
---@field search_folders string[]
---@field readable lfx.Readable empty allows every file
---@field compositions { name: string, path: string }[]

---@class lfx.Macro
---@field name string
---@field text string? nil undefines
---@field set lfx.Set
---@field reads integer[] the keys that looking at it reads
---@field is_key boolean?
---@field unlisted lfx.Set where `text` stands in for a name that the effect does not list
---@field unbuilt_text string? that of the value which `text` stands in for; "" if it is not known

---@class lfx.ShaderDesc
---@field file string
---@field stage lfx.StageName
---@field entry string
---@field language lfx.SourceLanguage?
---@field version string
---@field missing_extensions string? names, each with a space on either side
---@field limit integer
---@field keep_dead_code boolean?
---@field allowed lfx.Set
---@field forbidden lfx.Set where the diagram may have any leaf
---@field macros lfx.Macro[] later ones win

---@class lfx.Found
---@field count integer of variants
---@field diagram lfx.Labelled exact but where the constraints forbid
---@field digest string equal for the same stage, entry point and variants' live code
---@field reads lfx.Set[] for each key, where preprocessing looks at it
---@field faults lfx.Fault[]
---@field stopped_at integer? the search passed this many variants, and kept none

--- One effect on one platform: its sources, key space and shaders.
---@class lfx.Job
local Job = {}

---@param desc lfx.JobDesc
---@return lfx.Job
function search.new_job(desc) end

--- Reads the sources and orders the keys, on all cores. A job's methods work after this.
---@param jobs lfx.Job[]
---@param options { jobs: integer?, filters: table<integer, lfx.SourceFilter>? } by job
function search.open(jobs, options) end

--- Finds the variants of all the jobs' shaders, on all cores.
---@param jobs lfx.Job[]
---@param options { jobs: integer?, filters: table?, progress: fun(done: integer, count: integer)? }
function search.find(jobs, options) end

---@param desc lfx.ShaderDesc
---@return integer? shader
---@return string? problem
function Job:add_shader(desc) end

---@param shader integer
---@return lfx.Found
function Job:found(shader) end

--- The variant's allowed assignment that is nearest the defaults.
---@param shader integer
---@param variant integer
---@return lfx.Positions
function Job:variant_positions(shader, variant) end

--- For each key, an estimate of the factor by which it multiplies the shader's variants.
---@param shader integer
---@return number[]
function Job:key_costs(shader) end

--- The live code of one assignment, starting with its #version.
---@param shader integer
---@param positions lfx.Positions
---@return string
function Job:source(shader, positions) end

---@param key integer
---@param positions integer[]
---@return lfx.Set
function Job:key_in(key, positions) end

--- The assignments in which every key has one pattern's position, or one of its first `shared`.
---@param patterns lfx.Positions[]
---@param shared integer[] for each key
---@return lfx.Set
function Job:of_patterns(patterns, shared) end

--- Also keeps a labelled diagram `a` only inside the set `b`.
---@param a lfx.Set
---@param b lfx.Set
---@return lfx.Set
function Job:both(a, b) end

---@param a lfx.Set
---@param b lfx.Set
---@return lfx.Set
function Job:either(a, b) end

---@param a lfx.Set
---@param b lfx.Set
---@return lfx.Set
function Job:minus(a, b) end

---@param a lfx.Set
---@param b lfx.Set
---@return boolean
function Job:meets(a, b) end

---@param set lfx.Set
---@return number assignments
function Job:size(set) end

--- The diagram with leaf `i` in `sets[i]`. The sets must not overlap.
---@param sets lfx.Set[]
---@return lfx.Labelled
function Job:index(sets) end

--- Replaces each leaf other than 0 by `labels[leaf]`, which may be 0.
---@param diagram lfx.Labelled
---@param labels integer[]
---@return lfx.Labelled
function Job:relabel(diagram, labels) end

--- A diagram with a leaf for each pair of leaves that `a` and `b` have together.
---@param a lfx.Labelled
---@param b lfx.Labelled
---@return lfx.Labelled
---@return integer[][] pairs by leaf
function Job:pair(a, b) end

--- A member of a set that is not empty. Any member can come up.
---@param set lfx.Set
---@param seed integer
---@return lfx.Positions
function Job:sample(set, seed) end

--- A member of a set that is not empty, near the defaults.
---@param set lfx.Set
---@return lfx.Positions
function Job:example_positions(set) end

---@param diagram lfx.Labelled
---@param positions lfx.Positions
---@return integer leaf
function Job:at(diagram, positions) end

--- Some diagrams as plain data, sharing their nodes.
---@param diagrams lfx.Labelled[]
---@return lfx.Node[]
---@return lfx.Diagram[]
function Job:nodes(diagrams) end

---@param diagrams lfx.Labelled[]
---@return lfx.PackedNodes
---@return lfx.Diagram[]
function Job:packed_nodes(diagrams) end

--- A place where a macro reads a key, or where a condition finds a name undefined.
---@class lfx.Reading: lfx.Place
---@field name string of the macro
---@field use "presence"|"value"|"text" as in #ifdef, in #if, or in code
---@field key integer?
---@field set lfx.Set

---@param shader integer
---@return lfx.Reading[]
function Job:readings(shader) end

--- The names that the sources define or undefine, and all that they spell, in any branch.
---@return table<string, true> defined
---@return table<string, true> spelled
function Job:names() end

--- Every token of every source, in any branch, as lines.
---@return { path: string, lines: string[][] }[]
function Job:files() end

--- A shader's live code. An assignment's code is the texts whose sets have it, in order.
---@param shader integer
---@return { text: string, set: lfx.Set }[]
function Job:runs(shader) end

--- The leaves other than 0 that a diagram has in a set, sorted.
---@param diagram lfx.Labelled
---@param set lfx.Set
---@param highest integer no leaf of the diagram is above it
---@return integer[]
function Job:leaves(diagram, set, highest) end

--- Over the other keys: 1 where two positions of a key give the same leaf, 2 where they give
--- different ones, and 0 where either gives 0.
---@param diagram lfx.Labelled
---@param key integer
---@param a integer
---@param b integer
---@return lfx.Labelled
function Job:compare_values(diagram, key, a, b) end

--- A hash of the leaf at every assignment, which does not depend on the order of the keys.
---@param diagram lfx.Labelled
---@return string
function Job:fingerprint(diagram) end

--- Every path that the job has tried to open.
---@return lfx.Answers
function Job:inputs() end

--- A live token that starts at a place, as a variant and a position in its code.
---@param shader integer
---@param file string
---@param line integer
---@param column integer
---@return integer? variant
---@return integer? position
function Job:find_token(shader, file, line, column) end

---@param shader integer
---@param variant integer
---@param position integer
---@return lfx.Fault with only its place
function Job:token_place(shader, variant, position) end

return search
