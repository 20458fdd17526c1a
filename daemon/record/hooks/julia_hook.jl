# Julia loads this before the program. It profiles all threads, and prints their call trees on exit.
module EmberlineHook

const Profile = Base.require(Base.PkgId(Base.UUID("9abbd945-dff8-562f-b5e8-e1ebf5ef1b79"), "Profile"))
const OUTPUT = joinpath(dirname(@__DIR__), "parts", "$(getpid()).txt")

"Drops the samples of sleeping threads, which the printed tree would not mark."
function awake_samples(data::Vector{UInt})::Vector{UInt}
    awake, start = UInt[], 1
    for i in eachindex(data)
        Profile.is_block_end(data, i) || continue
        data[i - Profile.META_OFFSET_SLEEPSTATE] == 1 && append!(awake, data[start:i])
        start = i + 1
    end
    return awake
end

function save()::Nothing
    Profile.stop_timer()
    awake = awake_samples(Profile.fetch(include_meta = true))
    isempty(awake) || open(OUTPUT, "w") do io
        wide = IOContext(io, :displaysize => (10^6, 2000))
        Profile.print(wide, awake; C = true, groupby = :thread)
    end
    return nothing
end

# Compiling this at exit would show in the profile.
precompile(save, ())
atexit(save)
Profile.init(n = 10^7, delay = 0.002)
Profile.start_timer()

end
