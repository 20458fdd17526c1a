function churn(rounds, divisor)
    x = 1
    for _ in 1:rounds
        x = ((x ÷ divisor + 1 << 60) ÷ divisor + 1 << 60) ÷ divisor + 1 << 60 # hot
    end
    return x
end

println(churn(60_000_000, length(ARGS) + 3))
