#include "compile/libraries.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>
#include <mutex>
#include <shared_mutex>
#include <string_view>

#ifdef LFX_WRAPS_BUILT_INS
#include <glslang/MachineIndependent/Initialize.h>
#endif

// The header may be that of an older glslang which is installed too.
#if GLSLANG_VERSION_MAJOR < 14 && __has_include(<glslang/MachineIndependent/localintermediate.h>)
#include <glslang/MachineIndependent/localintermediate.h>
#define LFX_HAS_SYNTAX_TREE
#endif

namespace {

#ifdef LFX_HAS_SYNTAX_TREE
// Far above the ids of the source's own symbols.
const long long STAND_IN_IDS = 1LL << 48, CHOICE_IDS = 1LL << 49;

void add_plain_arrays(const glslang::TType &type, glslang::TIntermSequence &symbols) {
    for (size_t i = 0; type.isStruct() && !type.isReference() && i < type.getStruct()->size(); i++)
        add_plain_arrays(*(*type.getStruct())[i].type, symbols);
    if (!type.isSizedArray() || type.isStruct() || type.isReference() || type.isOpaque())
        return;
    glslang::TType plain;
    plain.shallowCopy(type);
    plain.getQualifier().clear();
    plain.getQualifier().storage = glslang::EvqGlobal;
    if (plain.getBasicType() == glslang::EbtBool)
        plain.setBasicType(glslang::EbtUint);
    const long long unused_id = STAND_IN_IDS + static_cast<long long>(symbols.size());
    symbols.push_back(new glslang::TIntermSymbol(unused_id, LFX_STAND_IN, plain));
}

// glslang 12 gives an ordinary array the type of a block's array, stride and all, if that type
// happens to be there first. A statement's code would then depend on the code before it. So the
// ordinary types are made first, by variables that nothing uses.
void make_plain_arrays_first(glslang::TIntermediate &tree) {
    auto *first = new glslang::TIntermAggregate(glslang::EOpSequence);
    glslang::TIntermSequence &root = tree.getTreeRoot()->getAsAggregate()->getSequence();
    for (TIntermNode *node : root.back()->getAsAggregate()->getSequence())
        if (node->getAsTyped()->getQualifier().isUniformOrBuffer())
            add_plain_arrays(node->getAsTyped()->getType(), first->getSequence());
    root.insert(root.begin(), first);
}

// For `c ? a : b`, glslang 12 stores a block's struct or array in a variable of the ordinary type
// without converting it. An assignment does convert, so each side becomes `(t = side, t)`.
class choice_mender : public glslang::TIntermTraverser {
  public:
    bool visitSelection(glslang::TVisit, glslang::TIntermSelection *choice) override {
        const glslang::TType &type = choice->getType();
        if (type.isStruct() || type.isArray()) {
            choice->setTrueBlock(copied(choice->getTrueBlock()->getAsTyped(), type));
            choice->setFalseBlock(copied(choice->getFalseBlock()->getAsTyped(), type));
        }
        return true;
    }

  private:
    long long next_id = CHOICE_IDS;

    glslang::TIntermTyped *copied(glslang::TIntermTyped *side, const glslang::TType &type) {
        glslang::TType plain;
        plain.shallowCopy(type);
        plain.getQualifier().makeTemporary();
        const long long id = next_id++;
        auto *assignment = new glslang::TIntermBinary(glslang::EOpAssign);
        assignment->setLeft(new glslang::TIntermSymbol(id, "chosen", plain));
        assignment->setRight(side);
        assignment->setType(plain);
        assignment->setLoc(side->getLoc());
        auto *both = new glslang::TIntermAggregate(glslang::EOpComma);
        both->getSequence().push_back(assignment);
        both->getSequence().push_back(new glslang::TIntermSymbol(id, "chosen", plain));
        both->setType(plain);
        return both;
    }
};

void mend(glslang::TIntermediate &tree) {
    choice_mender mender;
    tree.getTreeRoot()->traverse(&mender);
    make_plain_arrays_first(tree);
}
#else
// The versions that keep their syntax tree private have neither fault.
void mend(glslang::TIntermediate &) {}
#endif

const auto RULES = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors);

const EShLanguage LANGUAGES[] = {
    EShLangVertex,   EShLangFragment,   EShLangCompute, EShLangTessControl, EShLangTessEvaluation,
    EShLangGeometry, EShLangTask,       EShLangMesh,    EShLangRayGen,      EShLangIntersect,
    EShLangAnyHit,   EShLangClosestHit, EShLangMiss,    EShLangCallable};
static_assert(std::size(LANGUAGES) == LFX_STAGE_COUNT);

#ifdef LFX_WRAPS_BUILT_INS
// glslang parses thousands of prototypes, for 14 stages, before its first shader: most of a small
// build's time. Most belong to a few rare families. They are left out until a source mentions one,
// and glslang then starts again with all of them.
//
// Each word is part of a function's name, or of an opaque type's. No other type converts to an
// opaque one, so a source without these words cannot call a prototype that has one.
const std::string_view RARE_WORDS[] = {
    "subgroup",   "sparse",   "imageAtomic", "AMD",      "ClampARB", "f16sampler",
    "f16texture", "f16image", "f16subpass",  "i64image", "u64image",
};

bool has_rare_word(std::string_view text) {
    return std::any_of(std::begin(RARE_WORDS), std::end(RARE_WORDS),
                       [text](std::string_view word) { return text.find(word) != text.npos; });
}

bool is_common(int stage) {
    return stage == EShLangVertex || stage == EShLangFragment || stage == EShLangCompute;
}

std::shared_mutex tables; // glslang's own; held alone only to start it
enum { STOPPED, WITH_COMMON, WITH_ALL } state;

void drop_rare_prototypes(glslang::TString &declarations) {
    std::string_view rest = declarations;
    auto kept = declarations.begin();
    while (!rest.empty()) {
        std::string_view one = rest.substr(0, std::min(rest.find(';'), rest.size() - 1) + 1);
        rest.remove_prefix(one.size());
        bool is_prototype = one.size() > 2 && one.substr(one.size() - 2) == ");";
        if (!is_prototype || !has_rare_word(one))
            kept = std::copy(one.begin(), one.end(), kept);
    }
    declarations.erase(kept, declarations.end());
}

class common_built_ins : public glslang::TBuiltIns {
  public:
    using TBuiltIns::identifyBuiltIns;
    using TBuiltIns::initialize;

    void initialize(int version, EProfile profile, const glslang::SpvVersion &spirv) override {
        TBuiltIns::initialize(version, profile, spirv);
        if (state == WITH_ALL)
            return;
        drop_rare_prototypes(commonBuiltins);
        for (int stage = 0; stage < EShLangCount; stage++) {
            if (is_common(stage))
                drop_rare_prototypes(stageBuiltins[stage]);
            else
                stageBuiltins[stage].clear();
        }
    }

    void identifyBuiltIns(int version, EProfile profile, const glslang::SpvVersion &spirv,
                          EShLanguage stage, glslang::TSymbolTable &symbols) override {
        if (state == WITH_ALL || is_common(stage))
            TBuiltIns::identifyBuiltIns(version, profile, spirv, stage, symbols);
    }
};

// Has glslang ready to compile this text, for as long as the result is held.
std::shared_lock<std::shared_mutex> start(const char *text, EShLanguage stage) {
    // Set before waiting, so that other threads do not keep the lock among them.
    static std::atomic<bool> wants_all;
    if (!wants_all && (!is_common(stage) || has_rare_word(text)))
        wants_all = true;
    auto wanted = wants_all ? WITH_ALL : WITH_COMMON;
    std::shared_lock<std::shared_mutex> reading(tables);
    if (state >= wanted)
        return reading;
    reading.unlock();
    if (std::lock_guard<std::shared_mutex> alone(tables); state < wanted) {
        if (state != STOPPED)
            glslang::FinalizeProcess();
        state = STOPPED;
        glslang::InitializeProcess();
        state = wanted;
    }
    reading.lock();
    return reading;
}
#else
std::shared_lock<std::shared_mutex> start(const char *, EShLanguage) {
    static const bool started = glslang::InitializeProcess();
    (void)started;
    return {};
}
#endif

EShMessages prepare(glslang::TShader &shader, const char *const *text, lfx_front_end front_end,
                    uint32_t vulkan) {
    static const glslang::EShTargetLanguageVersion spirv[] = {
        glslang::EShTargetSpv_1_0, glslang::EShTargetSpv_1_3, glslang::EShTargetSpv_1_5,
        glslang::EShTargetSpv_1_6};
    shader.setStrings(text, 1);
    shader.setEnvInput(front_end == LFX_FOR_GLSL ? glslang::EShSourceGlsl : glslang::EShSourceHlsl,
                       shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetClientVersion(
                                                      glslang::EShTargetVulkan_1_0 | vulkan << 12));
    shader.setEnvTarget(glslang::EShTargetSpv, spirv[vulkan]);
    // These only let a source leave its slots out. Nothing maps them: the linker gives slots.
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    if (front_end != LFX_FOR_GLSL) {
        shader.setEntryPoint(LFX_HLSL_ENTRY);
        return EShMessages(
            RULES | EShMsgReadHlsl |
            (front_end == LFX_FOR_LEGACY_HLSL ? EShMsgHlslDX9Compatible : EShMsgDefault));
    }
    shader.setEnvInputVulkanRulesRelaxed();
    shader.setGlobalUniformBlockName(LFX_GATHERED_BLOCK);
    return RULES;
}

// glslang 16 turns an element of a parameter that is an array of samplers into a new uniform, named
// "s[1]", which nothing would bind. Of real names only a function's has a bracket, after its "(".
bool has_invented_sampler(const std::vector<uint32_t> &words) {
    const size_t header_words = 5;
    const uint32_t op_name = 5;
    for (size_t at = header_words; at < words.size(); at += words[at] >> 16) {
        if ((words[at] & 0xFFFF) != op_name)
            continue;
        const char *name = reinterpret_cast<const char *>(&words[at + 2]);
        if (name[std::strcspn(name, "([")] == '[')
            return true;
    }
    return false;
}

lfx_library_result result_of(const std::vector<uint32_t> &words, const std::string &log) {
    lfx_library_result result = {nullptr, words.size(), nullptr};
    if (!words.empty()) {
        result.words = static_cast<uint32_t *>(std::malloc(words.size() * sizeof(uint32_t)));
        if (!result.words)
            return {};
        std::memcpy(result.words, words.data(), words.size() * sizeof(uint32_t));
    }
    result.log = strdup(log.c_str());
    return result;
}

} // namespace

#ifdef LFX_WRAPS_BUILT_INS
// glslang has no way to choose its built-ins, so the linker sends its `new TBuiltIns` here.
void construct_built_ins(void *place) __asm__("__wrap__ZN7glslang9TBuiltInsC1Ev");
void construct_built_ins(void *place) {
    static_assert(sizeof(common_built_ins) == sizeof(glslang::TBuiltIns));
    ::new (place) common_built_ins;
}
#endif

unsigned lfx_glslang_version(void) {
    const glslang::Version version = glslang::GetVersion();
    return static_cast<unsigned>((version.major * 1000 + version.minor) * 1000 + version.patch);
}

lfx_library_result lfx_glslang_compile(const char *text, lfx_front_end front_end, lfx_stage stage,
                                       uint32_t vulkan, bool with_lines) try {
    auto started = start(front_end == LFX_FOR_GLSL ? text : "", LANGUAGES[stage]);
    glslang::TShader shader(LANGUAGES[stage]);
    const EShMessages rules = prepare(shader, &text, front_end, vulkan);
    if (!shader.parse(GetDefaultResources(), 450, false, rules))
        return result_of({}, shader.getInfoLog());
    std::string log = shader.getInfoLog();

    glslang::TProgram program;
    program.addShader(&shader);
    bool linked = program.link(rules);
    log += program.getInfoLog();
    if (!linked)
        return result_of({}, log);

    std::vector<uint32_t> words;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options;
    options.generateDebugInfo = with_lines;
    mend(*program.getIntermediate(LANGUAGES[stage]));
    glslang::GlslangToSpv(*program.getIntermediate(LANGUAGES[stage]), words, &logger, &options);
    // What glslang cannot translate, it leaves out and only mentions.
    std::string gaps = logger.getAllMessages();
    if (gaps.find("Missing functionality") != std::string::npos)
        return result_of({}, log + "ERROR: " + gaps);
    if (GLSLANG_VERSION_MAJOR >= 14 && has_invented_sampler(words))
        return result_of({}, log + "ERROR: this version of glslang miscompiles a parameter that is "
                                   "an array of samplers; pass each sampler by itself");
    return result_of(words, log);
} catch (...) {
    return {};
}

bool lfx_glslang_preprocesses(const char *text) try {
    auto started = start("", EShLangFragment);
    glslang::TShader shader(EShLangFragment);
    prepare(shader, &text, LFX_FOR_GLSL, 0);
    std::string output;
    glslang::TShader::ForbidIncluder includer;
    return shader.preprocess(GetDefaultResources(), 450, ENoProfile, false, false, RULES, &output,
                             includer);
} catch (...) {
    return false;
}

char *lfx_glslang_check(const char *text, lfx_stage stage) try {
    auto started = start(text, LANGUAGES[stage]);
    glslang::TShader shader(LANGUAGES[stage]);
    shader.setStrings(&text, 1);
    bool is_valid = shader.parse(GetDefaultResources(), 100, false, EShMsgSuppressWarnings);
    return strdup(is_valid ? "" : shader.getInfoLog());
} catch (...) {
    return nullptr;
}
